// A pass of the bot as a Jenkins pipeline, from a repository that holds ojbisect.yaml.
pipeline {
    // One machine, because its state folder is the bot's memory.
    agent { label 'ojbisect' }
    triggers { cron('H 2 * * *') }
    options { disableConcurrentBuilds() }
    environment {
        // Each of these credentials is a secret text. JENKINS_TOKEN is that user's API token.
        GITHUB_TOKEN = credentials('ojbisect-github-token')
        JENKINS_USER = credentials('ojbisect-jenkins-user')
        JENKINS_TOKEN = credentials('ojbisect-jenkins-token')
        // Outside the workspace, which Jenkins may wipe.
        OJBISECT_STATE = '/var/lib/ojbisect'
    }
    stages {
        stage('Triage') {
            steps { sh 'ojbisect triage --post' }
        }
    }
    post {
        always {
            sh 'cp "$OJBISECT_STATE/digest.md" .'
            archiveArtifacts 'digest.md'
        }
    }
}
